//! Bytes that a listing pokes and peeks, where the computer has nothing else at that address.

const PAGE: usize = 256;

/// It knows which bytes have been set, since the others held something on the original that we do not have.
#[derive(Default)]
pub struct Memory {
    /// Addresses and ports have at most 25 bits, so this list stays small.
    pages: Vec<Option<Box<[Option<u8>; PAGE]>>>,
}

impl Memory {
    pub fn get(&self, address: u32) -> Option<u8> {
        self.pages.get(address as usize / PAGE)?.as_ref()?[address as usize % PAGE]
    }

    pub fn set(&mut self, address: u32, byte: u8) {
        let page = address as usize / PAGE;
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        self.pages[page].get_or_insert_with(|| Box::new([None; PAGE]))[address as usize % PAGE] = Some(byte);
    }
}
