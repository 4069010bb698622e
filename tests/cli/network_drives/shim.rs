//! A library to preload, which makes locks and syncs answer as the environment says. The tests
//! compile it on their own, as replacing the C library's functions takes `unsafe`.

use std::ffi::c_int;

unsafe extern "C" {
    fn __errno_location() -> *mut c_int;
}

fn answer(variable: &str) -> c_int {
    let Some(errno) = std::env::var(variable).ok().and_then(|errno| errno.parse().ok()) else {
        return 0;
    };
    // SAFETY: the C library gives each thread a valid place for its errno.
    unsafe { *__errno_location() = errno };
    -1
}

#[unsafe(no_mangle)]
extern "C" fn flock(_file: c_int, _operation: c_int) -> c_int {
    answer("LOCK_ERRNO")
}

#[unsafe(no_mangle)]
extern "C" fn fsync(_file: c_int) -> c_int {
    answer("SYNC_ERRNO")
}
