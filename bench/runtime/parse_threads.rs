//! Usage: driver THREADS ROUNDS FILE.rs   Each thread searches, parses and prints the file.
use quote::ToTokens;

fn work(text: &str, rounds: usize) -> usize {
    let patterns = [r"fn\s+(\w+)", r"(?i)\bunsafe\b", r"[0-9]+\.[0-9]+"]
        .map(|pattern| regex::Regex::new(pattern).unwrap());
    let mut total = 0;
    for _ in 0..rounds {
        for pattern in &patterns {
            total += pattern.captures_iter(text).count();
        }
        let file = syn::parse_file(text).unwrap();
        total += file.to_token_stream().to_string().len() + usize::from(file == file.clone());
    }
    total
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let (threads, rounds): (usize, usize) = (words[1].parse().unwrap(), words[2].parse().unwrap());
    let text = std::fs::read_to_string(&words[3]).unwrap();
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|| work(&text, rounds));
        }
        println!("{}", work(&text, rounds));
    });
}
