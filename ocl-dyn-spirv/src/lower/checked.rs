//! What a checked kernel has that others lack: its fault, its report, and memory that starts as zero.

use std::fmt::Display;

use ocl_dyn_checks::{ENTRY_WORDS, MOST_ENTRIES};
use spirv::StorageClass;

use super::number::Num;
use super::op::{GROUP_SIZE, LOCAL_BARRIER, LOCAL_INDEX, SCRATCH};
use super::writer::Writer;
use crate::Result;
use crate::analysis::flow::DONE;
use crate::checked::{Guarded, Intrinsic};
use crate::read::{Id, Inst};

/// A work-item's first fault. It is noted and tested as volatile, so that it takes no registers, and
/// a driver for processors does not save it at each barrier.
const FAULT: &str = "typedef struct {
  uint site, barrier, rounds, object, is_read;
  volatile uint effect;
  ulong offset, size;
} spv_fault;";

/// A write takes the place of a read of the same element, as in `x[i] += 1`.
const NOTE: &str = "(volatile private spv_fault* fault, uint site, uint is_read, uint object,
    ulong offset, ulong size) {
  if (fault->site == 0 || (!is_read && fault->is_read && fault->object == object
      && fault->offset == offset)) {
    fault->is_read = is_read;
    fault->object = object;
    fault->offset = offset;
    fault->size = size;
    fault->site = site;
  }
}";

/// `ocl-dyn-checks` describes the report.
const REPORT: &str = "(global uint* report, private spv_fault* fault) {
  ulong x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  ulong place = ((z - get_global_offset(2)) * get_global_size(1) + y - get_global_offset(1))
    * get_global_size(0) + x - get_global_offset(0);
  uint rank = place < 0xfffffffe ? ~(uint)place : 1;
  if (atomic_max(report, rank) >= rank) return;
  uint entry = atomic_inc(report + 1);
  if (entry >= $MOST_ENTRIES) return;
  global uint* to = report + 2 + entry * $ENTRY_WORDS;
  ulong offset = fault->offset, size = fault->size;
  to[0] = fault->site; to[1] = fault->object;
  to[2] = offset; to[3] = offset >> 32; to[4] = size; to[5] = size >> 32;
  to[6] = x; to[7] = x >> 32; to[8] = y; to[9] = y >> 32; to[10] = z; to[11] = z >> 32;
}";

/// An object that is over a mebibyte away is not taken for the one that was meant.
const FIND: &str = "(private $W* table, $W count, global ulong* regions, $W writes, $W other,
    $W address, $W bytes) {
  $W3 nearest = 0;
  $W least = 1 << 20, all = count + (regions ? regions[0] : 0);
  for ($W i = 0; i < all && least != 0; i++) {
    $W start, size, number = other;
    if (i < count) {
      start = table[3 * i];
      size = table[3 * i + 1];
      number = table[3 * i + 2];
    } else {
      global ulong* region = regions + 1 + 3 * (i - count);
      start = region[0];
      size = writes && !region[2] ? 0 : region[1];
    }
    $W offset = address - start, beyond = offset > size ? offset - size : 0;
    $W distance = bytes <= size && offset <= size - bytes ? 0 : min(beyond, 0 - offset) + 1;
    if (size != 0 && distance < least) {
      least = distance;
      nearest = ($W3)(start, size, number);
    }
  }
  return nearest;
}";

/// Whether any work-item has more work. Those that wait fail if they are not all at one place.
const COMPARE: &str = "(uint region, local void* memory, private spv_fault* fault) {
  local $M* cells = memory;
  if ($LOCAL_INDEX == 0) {
    cells[0] = region;
    cells[1] = cells[2] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (region != $DONE) cells[1] = 1;
  if (region != cells[0]) cells[2] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint goes_on = cells[1];
  if (cells[2] && region != $DONE) spv_note(fault, fault->barrier, 0, 0, 0, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  return goes_on;
}";

/// How many more faults a work-item has before it gives up, with the rounds of loops that are not
/// proved to end. What it reads is zero, and may never end those.
const ROUNDS_AFTER_FAULT: u32 = 1 << 16;

impl<'a> Writer<'a> {
    /// The parameter by which a checked function gets its fault.
    pub fn fault_parameter(&mut self) -> &'static str {
        self.declare("spv_fault".into(), |_| FAULT.into());
        "private spv_fault* fault"
    }

    fn note(&mut self) -> String {
        self.fault_parameter();
        self.helper("spv_note".into(), "void", NOTE)
    }

    /// The result of a call that stands for `intrinsic`, or nothing.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: Inst<'a>) -> Result<String> {
        let values = inst.args_from(1).iter().map(|&id| self.value(id));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(match intrinsic {
            Intrinsic::Clear => return self.clear(inst.arg(1)).map(|()| String::new()),
            Intrinsic::Find => {
                let word = self.size_type().to_string();
                let name =
                    self.helper("spv_find".into(), format!("{word}3"), FIND.replace("$W", &word));
                let (table, count, regions, rest) =
                    (&values[0], &values[1], &values[2], values[3..].join(", "));
                format!(
                    "{name}((private {word}*){table}, {count}, (global ulong*){regions}, {rest})"
                )
            }
            Intrinsic::Fault => format!("{}(fault, {})", self.note(), values.join(", ")),
            Intrinsic::GiveUp if self.frame.may_leave => {
                format!(
                    "if (++*(volatile private uint*)&fault->rounds > {ROUNDS_AFTER_FAULT}) return"
                )
            }
            Intrinsic::GiveUp => String::new(),
            Intrinsic::Arrive => format!("fault->barrier = {}", values[0]),
            Intrinsic::Round => {
                if self.frame.may_leave {
                    self.line(format_args!(
                        "if (fault->site && ++fault->rounds > {ROUNDS_AFTER_FAULT}) return;"
                    ));
                }
                // A compiler may take a loop with no effect to end, and its exit's condition to hold.
                "fault->effect = 0".into()
            }
        })
    }

    /// In place of the vote on whether any work-item has more work, in the `region` that it runs next.
    pub fn compare_regions(&mut self, region: impl Display) -> String {
        self.note();
        let words = [
            ("$M", self.alias("uint", None)),
            ("$LOCAL_INDEX", LOCAL_INDEX.into()),
            ("$DONE", format!("{DONE}u")),
            (LOCAL_BARRIER, self.waiting(LOCAL_BARRIER)),
        ];
        let text = words.iter().fold(COMPARE.to_owned(), |text, (from, to)| text.replace(from, to));
        self.frame.kernel_variables.insert(SCRATCH);
        let name = self.helper("spv_compare".into(), "uint", text);
        self.keep(Num::int(32), format_args!("{name}({region}, v0, fault)")).text
    }

    /// Writes the call of a kernel's function, which is checked. `passed` has each of its parameters
    /// and of the kernel's variables, with the value. Returns the kernel's last parameters.
    pub fn checked_call(
        &mut self,
        function: Id,
        guarded: &Guarded,
        passed: &[(Id, String)],
    ) -> Result<&'static [&'static str]> {
        let value = |id| passed.iter().find(|it| it.0 == id).map_or("", |it| &it.1);
        let mut locals: Vec<_> = guarded
            .locals
            .iter()
            .map(|&(id, size)| (value(id), value(size).to_owned(), 16))
            .collect();
        for (id, address) in passed {
            locals.extend((*id == SCRATCH).then(|| (&**address, "8".into(), 8)));
            let Some(variable) = self.code.def_of(*id, spirv::Op::Variable) else { continue };
            if let (StorageClass::Workgroup, ty) = self.contents(variable)? {
                let layout = self.layout(ty)?;
                locals.push((address, layout.size.to_string(), layout.align));
            }
        }
        // A processor clears memory fastest in one loop.
        let (first, step) = if self.is_cpu { ("0", "1") } else { (LOCAL_INDEX, GROUP_SIZE) };
        if !locals.is_empty() {
            self.open(if self.is_cpu { format!("if ({LOCAL_INDEX} == 0)") } else { String::new() });
            self.line(format_args!("uint first = {first}, step = {step};"));
            for (address, size, align) in &locals {
                let (word, unit) = match align {
                    16.. if !self.target.cautious => (self.alias("uint4", None), 16),
                    4.. => (self.alias("uint", None), 4),
                    _ => ("uchar".into(), 1),
                };
                let mut clear = |count, cell| {
                    self.line(format_args!("for (uint i = first; i < (uint){size} {count} {unit}; i += step) {cell} = 0;"));
                };
                clear('/', format!("((local {word}*)({address}))[i]"));
                clear(
                    '%',
                    format!("((local uchar*)({address}))[(uint){size} / {unit} * {unit} + i]"),
                );
            }
            self.close();
            self.line(self.waiting(LOCAL_BARRIER));
        }
        self.line("spv_fault fault;");
        self.line("fault.site = fault.barrier = fault.rounds = 0;");
        let arguments: String = passed.iter().map(|(_, value)| format!("{value}, ")).collect();
        self.line(format_args!("spv_f{function}({arguments}&fault);"));
        if !guarded.may_fault {
            return Ok(&[]);
        }
        let text = REPORT.replace("$MOST_ENTRIES", &MOST_ENTRIES.to_string());
        let name = self.helper(
            "spv_report".into(),
            "void",
            text.replace("$ENTRY_WORDS", &ENTRY_WORDS.to_string()),
        );
        self.line(format_args!(
            "if (*(volatile private uint*)&fault.site) {name}(reports + report, &fault);"
        ));
        Ok(&["global uint* reports", "uint report"])
    }
}
