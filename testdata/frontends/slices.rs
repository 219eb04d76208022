// Iterator loops, which are written in core and inlined here, and an indexed loop that can panic.
#![no_std]

#[no_mangle]
pub fn dot(a: &[i32], b: &[i32]) -> i32 {
    a.iter().zip(b).fold(0, |sum, (x, y)| sum + x * y)
}

#[no_mangle]
pub fn brighten(pixels: &mut [u8], by: u8) {
    for p in pixels.iter_mut() {
        *p = p.saturating_add(by);
    }
}

#[no_mangle]
pub fn lookup(out: &mut [f32], table: &[f32], keys: &[u32]) {
    for (o, k) in out.iter_mut().zip(keys) {
        *o = table[*k as usize];
    }
}
