macro_rules! list {
    () => {};
    (@sum $($x:expr),* ; [$t:ty]) => { fn a() {} };
    ($v:vis $name:ident $($k:literal => $b:block)+ $(,)?) => { list!(@sum 1; [u8]) };
}
list!(@sum 1, |a, b| a; [Vec<u8>]);
list! { pub a 1 => {} 2 => {}, }
