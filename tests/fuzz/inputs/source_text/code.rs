macro_rules! trace { ($a:expr) => { r#"}"# }; }
#[cfg(all(test, not(miri)))] #[path = "t.rs"] mod tests;
#[tokio::test] async fn a<'x>() { /* /* */ */ trace!['{']; }
fn b() { match 1 { _ => std::unreachable!("x"), } }
