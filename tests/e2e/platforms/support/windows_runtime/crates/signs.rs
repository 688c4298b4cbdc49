/// ```
/// assert_eq!(signs::sign(0), 0);
/// std::process::exit(0);
/// ```
/// ```
/// assert!(cfg!(windows)); // this one links no library of ours
/// ```
pub fn sign(n: i32) -> i32 {
    if n < 0 {
        return -1;
    }
    (n > 0) as i32
}
pub fn idle() {}

#[test]
fn negative() { assert_eq!(sign(-5), -1); }
const _: () = macros::same!(());
