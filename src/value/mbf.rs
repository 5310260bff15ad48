//! Microsoft Binary Format: how numbers lie in tokenised listings and random files.
//! The bytes are the mantissa, lowest first and with the sign in place of its leading one, then the exponent.

/// The value of four or eight bytes.
pub fn decode(bytes: &[u8]) -> f64 {
    let Some((&exponent @ 1.., mantissa)) = bytes.split_last() else { return 0.0 };
    let bits = mantissa.iter().fold(0_u64, |bits, &byte| bits >> 8 | u64::from(byte) << 56);
    let magnitude = (bits | 1 << 63) as f64 * 2_f64.powi(i32::from(exponent) - 128 - 64);
    if bits >> 63 == 1 { -magnitude } else { magnitude }
}

/// The last `size` bytes of the eight that hold `value`, which is in Microsoft's range.
pub fn encode(value: f64, size: usize) -> Vec<u8> {
    let bits = value.to_bits();
    let exponent = (bits >> 52 & 0x7FF) as i64 - 1022 + 128;
    let packed = (exponent.min(255) as u64) << 56 | bits >> 63 << 55 | bits << 12 >> 9;
    (if exponent > 0 { packed } else { 0 }).to_le_bytes()[8 - size..].to_vec()
}
