use std::{env, process};

extern "system" {
    fn TerminateProcess(process: isize, status: u32) -> i32;
}

#[test]
fn positive() {
    assert_eq!(signs::sign(5), 1);
    match env::var("ENDING").as_deref() {
        Ok("exit") => process::exit(3),
        Ok(_) => drop(unsafe { TerminateProcess(-1, 4) }),
        Err(_) => {
            for (ending, status) in [("exit", 3), ("kill", 4)] {
                let mut child = process::Command::new(env::current_exe().unwrap());
                assert_eq!(child.env("ENDING", ending).status().unwrap().code(), Some(status));
            }
        }
    }
}
