//! Bytes that a listing pokes and peeks, where the computer has nothing else at that address.

use std::collections::BTreeMap;

const PAGE: u32 = 256;

/// It knows which bytes have been set, since the others held something on the original that we do not have.
#[derive(Default)]
pub struct Memory(BTreeMap<u32, Box<[Option<u8>; PAGE as usize]>>);

impl Memory {
    pub fn get(&self, address: u32) -> Option<u8> {
        self.0.get(&(address / PAGE))?[(address % PAGE) as usize]
    }

    pub fn set(&mut self, address: u32, byte: u8) {
        let page = self.0.entry(address / PAGE).or_insert_with(|| Box::new([None; PAGE as usize]));
        page[(address % PAGE) as usize] = Some(byte);
    }
}
