/* Under Wine, runs the host's program that has the name of this one. Wine can start such a program,
 * but can neither wait for it nor give it a pipe, so its streams go through files. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static char *(*unix_name)(const wchar_t *);

/* An argument for the host. An absolute path, alone or after a short option, becomes the host's. */
static char *translate(const wchar_t *argument) {
    const wchar_t *path = argument + (argument[0] == L'-' && argument[1] ? 2 : 0);
    int is_path = path[0] && (path[1] == L':' || path[0] == L'\\');
    const char *rest = is_path ? unix_name(path) : NULL;
    int length = rest ? path - argument : wcslen(argument);
    char *text = calloc(4 * length + (rest ? strlen(rest) : 0) + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, argument, length, text, 4 * length, NULL, NULL);
    return rest ? strcat(text, rest) : text;
}

static void copy(FILE *from, FILE *to) {
    char bytes[4096];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, from));) fwrite(bytes, 1, count, to);
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **given) {
    unix_name = (void *)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    LONG (*spawn)(char **, int) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    wchar_t own[MAX_PATH], temporary[MAX_PATH], folder[MAX_PATH], streams[3][MAX_PATH];
    GetModuleFileNameW(NULL, own, MAX_PATH);
    *wcsrchr(own, L'.') = 0;
    GetTempPathW(MAX_PATH, temporary);
    GetCurrentDirectoryW(MAX_PATH, folder);

    char **arguments = calloc(count + 10, sizeof(char *)), **next = arguments;
    *next++ = "/bin/sh";
    *next++ = "-c";
    *next++ = "exec <\"$1\" >\"$2\" 2>\"$3\" && cd \"$4\" && shift 4 && exec \"$@\"";
    *next++ = "sh";
    for (int stream = 0; stream < 3; stream++) {
        _setmode(stream, _O_BINARY);
        GetTempFileNameW(temporary, L"io", 0, streams[stream]);
        *next++ = unix_name(streams[stream]);
    }
    *next++ = unix_name(folder);
    *next++ = translate(wcsrchr(own, L'\\') + 1);
    for (int at = 1; at < count; at++) *next++ = translate(given[at]);

    copy(stdin, _wfopen(streams[0], L"wb"));
    LONG status = spawn(arguments, TRUE);
    copy(_wfopen(streams[1], L"rb"), stdout);
    copy(_wfopen(streams[2], L"rb"), stderr);
    for (int stream = 0; stream < 3; stream++) DeleteFileW(streams[stream]);
    return status;
}
