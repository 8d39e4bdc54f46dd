//! The compile-time check of a struct against the device's layout rules.

/// What [`ocl_struct!`](crate::ocl_struct) knows of one field.
#[derive(Debug)]
pub struct FieldLayout {
    /// Its name.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Its alignment in bytes on the device.
    pub device_align: usize,
}

impl FieldLayout {
    /// The struct's alignment on the device. It runs in a constant, where its panic is the
    /// compiler's error.
    ///
    /// A `repr(C)` struct whose size is the sum of its fields' has them back to back. The device
    /// agrees if each then starts at a multiple of its alignment.
    pub const fn check_struct(name: &str, host_size: usize, fields: &[FieldLayout]) -> usize {
        let (mut offset, mut widest, mut index) = (0_usize, 1, 0);
        let mut message = Message::EMPTY;
        while index < fields.len() {
            let field = &fields[index];
            message = Message::EMPTY.text("`").text(name).text("::").text(field.name).text("` ");
            if is_reserved(field.name) {
                message.text("has a name that OpenCL C reserves: rename it").fail();
            }
            if field.size == 0 {
                message.text("is empty, which OpenCL C does not allow").fail();
            }
            if offset % field.device_align != 0 {
                let message = message.text("is at byte ").number(offset);
                let message =
                    message.text(", but the device aligns it to ").number(field.device_align);
                let message = message.text(": put wider fields first, or add ");
                message.gap(offset, field.device_align).text(" before it").fail();
            }
            if field.device_align > widest {
                widest = field.device_align;
            }
            offset += field.size;
            index += 1;
        }
        let message = message.text("ends the struct at byte ").number(offset);
        if offset % widest != 0 {
            let message = message.text(", but the device pads it to a multiple of ").number(widest);
            message.text(": add ").gap(offset, widest).text(" after it").fail();
        }
        if host_size != offset {
            message.text(", but a `repr` attribute makes it longer: remove that").fail();
        }
        widest
    }
}

/// The keywords of OpenCL C that are not also Rust's, each followed by a space.
const RESERVED: &[u8] = b"auto bool case char constant default double float global goto half \
    inline int kernel local long private read_only read_write register restrict short signed \
    sizeof switch typedef union unsigned void volatile write_only ";

const fn is_reserved(name: &str) -> bool {
    let name = name.as_bytes();
    // How much of the current keyword has been read, and whether `name` starts with that.
    let (mut read, mut same, mut at) = (0, true, 0);
    while at < RESERVED.len() {
        if RESERVED[at] != b' ' {
            same = same && read < name.len() && name[read] == RESERVED[at];
            read += 1;
        } else if same && read == name.len() {
            return true;
        } else {
            (read, same) = (0, true);
        }
        at += 1;
    }
    false
}

/// Text built in a constant, where `format!` is not available. What does not fit is left out.
#[derive(Clone, Copy)]
struct Message {
    bytes: [u8; 320],
    len: usize,
}

impl Message {
    const EMPTY: Self = Self { bytes: [0; 320], len: 0 };

    const fn text(mut self, text: &str) -> Self {
        let (_, free) = self.bytes.split_at_mut(self.len);
        if let Some((place, _)) = free.split_at_mut_checked(text.len()) {
            place.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
        self
    }

    const fn number(self, number: usize) -> Self {
        let leading = if number < 10 { self } else { self.number(number / 10) };
        leading.text(((b'0' + (number % 10) as u8) as char).encode_utf8(&mut [0]))
    }

    /// Describes the field that pads `offset` to a multiple of `align`.
    const fn gap(self, offset: usize, align: usize) -> Self {
        self.text("a field of type `[u8; ").number(align - offset % align).text("]`")
    }

    const fn fail(self) -> ! {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => unreachable!(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(host_size: usize, fields: &[(&'static str, usize, usize)]) -> Result<usize, String> {
        let layout = |&(name, size, device_align)| FieldLayout { name, size, device_align };
        let fields: Vec<_> = fields.iter().map(layout).collect();
        std::panic::catch_unwind(|| FieldLayout::check_struct("S", host_size, &fields))
            .map_err(|panic| *panic.downcast().unwrap())
    }

    #[test]
    fn each_refusal_names_the_field_and_the_remedy() {
        assert_eq!(
            verdict(20, &[("mass", 4, 4), ("at", 16, 16)]).unwrap_err(),
            "`S::at` is at byte 4, but the device aligns it to 16: put wider fields first, or add \
             a field of type `[u8; 12]` before it"
        );
        assert_eq!(
            verdict(20, &[("at", 16, 16), ("mass", 4, 4)]).unwrap_err(),
            "`S::mass` ends the struct at byte 20, but the device pads it to a multiple of 16: add \
             a field of type `[u8; 12]` after it"
        );
        assert!(verdict(64, &[("a", 4, 4)]).unwrap_err().contains("`repr`"));
        assert!(verdict(0, &[("a", 0, 4)]).unwrap_err().contains("`S::a` is empty"));
        assert!(verdict(4, &[("local", 4, 4)]).unwrap_err().contains("reserves"));
    }

    #[test]
    fn a_struct_is_aligned_to_its_widest_field() {
        assert_eq!(verdict(16, &[("loc", 4, 4), ("locals", 4, 1), ("c", 8, 8)]), Ok(8));
    }
}
