//! The cache under the permissions, limits and forks of Unix.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use fake_driver::Config;
use tempfile::tempdir;

use crate::cache_fake::{assert_built_then_loaded, files, hits, large, process, with_cache};
use crate::{new_context, storing, write};

/// Makes writes past `bytes` of any file fail, or kill the process, according to `action`.
fn limit_file_size(bytes: libc::rlim_t, action: libc::sighandler_t) {
    let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: the limits are valid, and `action` is `SIG_IGN` or `SIG_DFL`.
    unsafe {
        libc::signal(libc::SIGXFSZ, action);
        assert_eq!(libc::setrlimit(libc::RLIMIT_CORE, &limit(0)), 0);
        assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &limit(bytes)), 0);
    }
}

#[test]
fn entries_are_private_and_others_are_not_trusted() {
    with_cache(|_| {
        hits(&storing(1));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!([mode("cache".as_ref()), mode(&files()[0])], [0o700, 0o600]);
        fs::set_permissions(&files()[0], Permissions::from_mode(0o666)).unwrap();
        assert_built_then_loaded(&storing(1));
    });
}

#[test]
fn a_full_or_unwritable_disk_fails_no_build() {
    with_cache(|_| {
        // Permissions would not stop root, and a folder below a file stops everyone.
        assert!(!hits(storing(1).cache_dir(write(".", "file", "").join("cache"))));
        limit_file_size(5_000, libc::SIG_IGN);
        assert!(!hits(&large(1)) && !hits(&large(1)));
        assert_eq!(files(), [""; 0].map(PathBuf::from));
    });
}

#[test]
fn a_process_killed_while_writing_harms_nothing() {
    let folder = tempdir().unwrap();
    let killed = process(folder.path(), Config::new(), |_| {
        limit_file_size(5_000, libc::SIG_DFL);
        hits(&large(1));
    });
    assert_eq!(killed.status.signal(), Some(libc::SIGXFSZ));
    let next = process(folder.path(), Config::new(), |_| {
        let [left] = &files()[..] else { panic!("{:?}", files()) };
        assert_built_then_loaded(&large(1));
        File::open(left).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        hits(&large(2));
        assert!(!left.exists(), "an old unfinished file is removed");
    });
    next.assert_success();
}

#[test]
fn processes_and_threads_share_a_folder() {
    with_cache(|_| {
        let work = || {
            for value in (0..12).map(|round| round % 4) {
                // The bound makes them remove each other's entries too.
                let program = large(value).cache_max_bytes(35_000).build(&new_context()).unwrap();
                let options = program.build_options(program.context().devices()[0]).unwrap();
                assert!(options.contains(&format!("VALUE={value}")), "{options}");
            }
        };
        // SAFETY: no other thread of this process is at work, so the child has no held lock.
        let child = unsafe { libc::fork() };
        let passed =
            thread::scope(|scope| [scope.spawn(work), scope.spawn(work)].map(|it| it.join()));
        let passed = passed.iter().all(Result::is_ok);
        let mut status = -1;
        // SAFETY: `status` is a valid place, and the child has nothing to clean up.
        unsafe {
            if child == 0 {
                libc::_exit(i32::from(!passed));
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert!(passed && status == 0, "the child's status is {status}");
        assert!(files().iter().all(|file| file.extension().unwrap() == "ocl-dyn"));
    });
}
