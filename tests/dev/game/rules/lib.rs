pub const STRIDE: u8 = 1;
