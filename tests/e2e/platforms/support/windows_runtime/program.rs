#[inline(never)]
#[no_mangle]
pub extern "C" fn tick() {
    std::hint::black_box(());
}

fn main() {
    let threads: Vec<_> = (0..4)
        .map(|_| std::thread::spawn(|| (0..50_000).for_each(|_| tick())))
        .collect();
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    match std::env::args().nth(1).as_deref() {
        Some("exit") => std::process::exit(5),
        Some("abort") => std::process::abort(),
        _ => {}
    }
}
