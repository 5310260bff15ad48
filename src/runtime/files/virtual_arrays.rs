//! DEC's virtual arrays, which live in a file. Each is read whole at its DIM. The elements that have changed are
//! written when the file is closed or the run stops, and no others, so that another run's writes stay.

use super::{Channel, Mode};
use crate::bytecode::{Element, Register};
use crate::diagnostic::{Code, Fault};
use crate::limits;
use crate::runtime::Runtime;
use crate::value::{Type, Value, mbf, text};
use crate::vm::{Memory, Slot};

const USUAL_STRING_LENGTH: usize = 16;

/// Its elements lie end to end: integers in two bytes, other numbers in four, and strings padded with NULs.
pub struct VirtualArray {
    array: u16,
    start: usize,
    size: usize,
    /// The elements as they were last read or written.
    stored: Vec<u8>,
}

fn decode(bytes: &[u8], ty: Type) -> Value {
    match ty {
        Type::Text => Value::Text(text::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default())),
        Type::Integer => Value::Number(i16::from_le_bytes([bytes[0], bytes[1]]).into(), ty),
        _ => Value::Number(mbf::decode(bytes), ty),
    }
}

fn encode(value: Value, size: usize) -> impl Iterator<Item = u8> {
    let bytes = match value {
        Value::Text(text) => text.into_iter().map(|code| u8::try_from(code).unwrap_or(b'?')).collect(),
        Value::Number(number, Type::Integer) => (number as i16).to_le_bytes().into(),
        Value::Number(number, _) => mbf::encode(number, size),
    };
    bytes.into_iter().chain(std::iter::repeat(0)).take(size)
}

/// Up to `count` elements as a file holds them. MAT may have made the array smaller.
fn encoded(memory: &Memory, array: u16, count: usize, size: usize) -> Vec<u8> {
    let count = count.min(memory.arrays[usize::from(array)].len());
    (0..count).flat_map(|index| encode(memory.get(Slot::Element(array, index)), size)).collect()
}

impl Runtime {
    pub fn open_virtual_array(
        &mut self,
        file: Register,
        element: &Element,
        length: Option<Register>,
        is_first: bool,
    ) -> Result<(), Fault> {
        self.flush_files()?;
        let (number, array) = (self.file_number(file)?, element.array);
        let vm = &mut self.vm;
        vm.memory.make(array, vm.bounds(element)?)?;
        let (ty, count) = (vm.memory.type_at(Slot::Element(array, 0)), vm.memory.arrays[usize::from(array)].len());
        let size = match (ty, length) {
            // BASIC-PLUS rounds a string's room up to a power of two.
            (Type::Text, Some(length)) => vm.within(length, 1..=512, "length")?.next_power_of_two(),
            (Type::Text, None) => USUAL_STRING_LENGTH,
            (Type::Integer, _) => 2,
            (Type::Single | Type::Double, _) => 4,
        };
        if count as u64 * size as u64 > limits::DATA_FILE_BYTES {
            return Code::OUT_OF_MEMORY.err(format!("{} is too large to keep in a file", vm.memory.name(array)));
        }
        for channel in self.files.channels.values_mut() {
            if let Mode::Random(records) = &mut channel.mode {
                records.arrays.retain(|old| old.array != array);
            }
        }
        let (path, records, _) = self.files.records(number)?;
        let start = records.arrays.last().filter(|_| !is_first).map_or(0, |last| last.start + last.stored.len());
        let path = path.to_owned();
        let bytes = self.files.folder.read(&path, start as u64, (count * size) as u64)?;
        for (index, bytes) in bytes.chunks_exact(size).enumerate() {
            vm.memory.put(Slot::Element(array, index), decode(bytes, ty))?;
        }
        let stored = encoded(&vm.memory, array, count, size);
        self.files.records(number)?.1.arrays.push(VirtualArray { array, start, size, stored });
        Ok(())
    }

    pub(super) fn store_virtual_arrays(&mut self, number: usize) -> Result<(), Fault> {
        let Some(Channel { mode: Mode::Random(records), path, .. }) = self.files.channels.get_mut(&number) else {
            return Ok(());
        };
        for VirtualArray { array, start, size, stored } in &mut records.arrays {
            let size = *size;
            let current = encoded(&self.vm.memory, *array, stored.len() / size, size);
            let has_changed: Vec<bool> =
                current.chunks(size).zip(stored.chunks(size)).map(|(new, old)| new != old).collect();
            let mut offset = 0;
            for run in has_changed.chunk_by(|a, b| a == b) {
                let part = offset..offset + run.len() * size;
                offset = part.end;
                if run[0] {
                    self.files.folder.write(path, (*start + part.start) as u64, &current[part.clone()])?;
                    stored[part.clone()].copy_from_slice(&current[part]);
                }
            }
        }
        Ok(())
    }
}
