//! Finding the object at an address, for a pointer of which nothing else is known.
//!
//! The kernel keeps a table of the objects that such a pointer may lead to. The host can put any
//! address of a global parameter in memory. Another object's address is known only if it is exposed.

use spirv::{Op, StorageClass};

use super::Rewriter;
use super::access::Mode;
use crate::checked::Intrinsic;
use crate::read::Id;

impl Rewriter<'_, '_> {
    /// The address, the size and the number of the object nearest to `bytes` bytes at `address`.
    pub(super) fn search(
        &mut self,
        class: StorageClass,
        mode: Mode,
        address: Id,
        bytes: Id,
    ) -> [Id; 3] {
        self.kernel.has_searches = true;
        let new = || [(); 2].map(|()| self.editor.new_id());
        let [table, count] = *self.tables.entry((class, mode)).or_insert_with(new);
        let regions = match class {
            StorageClass::CrossWorkgroup | StorageClass::Generic => self.kernel.regions,
            _ => {
                let ty = self.bytes_type(StorageClass::CrossWorkgroup);
                self.editor.declare(Op::ConstantNull, ty, &[])
            }
        };
        let writes = self.constant((mode != Mode::Read).into());
        let other = self.constant(self.kernel.checks.objects.len() as u64);
        let ty = self.editor.declare(Op::TypeVector, 0, &[self.word, 3]);
        let args = [table, count, regions, writes, other, address, bytes];
        let found = Intrinsic::Find.call(self.editor, Some(ty), &args);
        [0, 1, 2].map(|lane| self.compute(Op::CompositeExtract, &[found, lane]))
    }

    /// Writes the tables that the searches use, now that it is known which objects are exposed.
    pub(super) fn fill_tables(&mut self) {
        use StorageClass::*;
        for ((class, mode), [table, count]) in std::mem::take(&mut self.tables) {
            let mut words = Vec::new();
            for index in 0..self.kernel.objects.len() {
                let object = &mut self.kernel.objects[index];
                let is_given = object.param.is_some()
                    && matches!(object.class, CrossWorkgroup | UniformConstant);
                let fits = object.class == class
                    || (class == Generic
                        && matches!(object.class, CrossWorkgroup | Workgroup | Function));
                let allows = match mode {
                    Mode::Read => true,
                    Mode::Write => !object.is_constant,
                    Mode::Atomic => !object.is_constant && object.class != Function,
                };
                if fits && allows && (is_given || object.usage.is_exposed) {
                    object.usage.is_written |= mode != Mode::Read;
                    let (size, number) = (object.size, index as u64 + 1);
                    words.extend([
                        self.start(index, class == Generic),
                        size,
                        self.constant(number),
                    ]);
                }
            }
            let length = self.constant(words.len().max(1) as u64);
            let array = self.editor.declare(Op::TypeArray, 0, &[self.word, length]);
            let ty = self.editor.pointer_type(Function, array);
            self.editor.add(Op::Variable, ty, table, &[Function as u32]);
            let (cell, rows) = (self.editor.pointer_type(Function, self.word), words.len() / 3);
            for (at, word) in (0..).zip(words) {
                let at = self.constant(at);
                let place = self.editor.value(Op::InBoundsAccessChain, cell, &[table, at]);
                self.editor.add(Op::Store, 0, 0, &[place, word]);
            }
            let rows = self.constant(rows as u64);
            self.editor.add(Op::CopyObject, self.word, count, &[rows]);
        }
    }
}
