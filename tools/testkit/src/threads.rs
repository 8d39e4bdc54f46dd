//! The threads of this process.

/// The names of the threads that the library has started and that still run. Linux cuts a name short
/// after 15 bytes.
pub fn library_threads() -> Vec<String> {
    names().into_iter().filter(|name| name.starts_with("ocl-dyn")).collect()
}

#[cfg(not(windows))]
fn names() -> Vec<String> {
    let tasks = std::fs::read_dir("/proc/self/task").expect("only Linux and Windows list threads");
    tasks.filter_map(|task| std::fs::read_to_string(task.ok()?.path().join("comm")).ok()).collect()
}

#[cfg(windows)]
fn names() -> Vec<String> {
    use windows_sys::Win32::Foundation::{CloseHandle, LocalFree};
    use windows_sys::Win32::System::Diagnostics::ToolHelp::*;
    use windows_sys::Win32::System::Threading::*;

    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    let mut names = Vec::new();
    // SAFETY: the calls take any handle, and a description ends in zero and is ours to free.
    unsafe {
        let snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
        let mut has_entry = Thread32First(snapshot, &mut entry);
        while has_entry != 0 {
            if entry.th32OwnerProcessID == std::process::id() {
                let thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, 0, entry.th32ThreadID);
                let mut name = std::ptr::null_mut();
                if GetThreadDescription(thread, &mut name) >= 0 {
                    let units: Vec<_> =
                        (0..).map(|at| *name.add(at)).take_while(|unit| *unit != 0).collect();
                    names.push(String::from_utf16_lossy(&units));
                    LocalFree(name.cast());
                }
                CloseHandle(thread);
            }
            has_entry = Thread32Next(snapshot, &mut entry);
        }
        CloseHandle(snapshot);
    }
    names
}
