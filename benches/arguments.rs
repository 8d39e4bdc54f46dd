//! How many parameters of real kernels are checked, and what that adds to a build.
//!
//! `scripts/real-kernels` unpacks the kernels and runs this with their folder. Further arguments,
//! `EVERY FIRST`, choose among hashcat's files, which are too many to build. It fails if less than
//! 99% of a project's parameters are checked.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use ocl_dyn::{Context, Program, Result, TypeDetail};
use ocl_dyn_core::UnbuiltProgram;

/// What hashcat defines for each of its kernels, and the sizes that some of them need.
const HASHCAT_OPTIONS: &str = "-D KERNEL_STATIC -D XM2S(x)=#x -D M2S(x)=XM2S(x) -D VECT_SIZE=4 \
    -D DGST_R0=0 -D DGST_R1=1 -D DGST_R2=2 -D DGST_R3=3 -D DGST_ELEM=16 -D FIXED_LOCAL_SIZE=1 \
    -D FIXED_LOCAL_SIZE_COMP=1 -D SCRYPT_N=1024 -D SCRYPT_R=1 -D SCRYPT_P=1 -D SCRYPT_TMTO=1 \
    -D SCRYPT_TMP_ELEM=8 -w";

/// The kernel of a first tutorial, for which a second run of the compiler would cost the most.
const SMALL: &str = "typedef float real;
    kernel void scale(global real *x, real by) { x[get_global_id(0)] *= by; }";

#[derive(Default)]
struct Tally {
    programs: usize,
    unbuilt: usize,
    kernels: usize,
    parameters: usize,
    checked: usize,
    /// These count as checked: any buffer is right for them.
    void_pointers: usize,
    /// For each program, its time as a multiple of the driver's own.
    ratios: Vec<f64>,
}

/// The processor time that `work` takes, on all threads.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_time::ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}

/// A line that no driver has in its cache.
fn new_line() -> String {
    format!("\nconstant int new_{} = 0;\n", SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos())
}

impl Tally {
    fn add(&mut self, context: &Context, name: &str, source: &str, options: &str) -> Result<()> {
        let (raw, raw_time) = timed(|| {
            let program = UnbuiltProgram::with_source(context, &(new_line() + source))?;
            program.build(context.device_ids(), options)
        });
        if let Err(error) = raw {
            let error = error.to_string();
            let cause = error.lines().find(|line| line.contains("error")).unwrap_or(&error);
            println!("the driver does not build {name}: {cause}");
            self.unbuilt += 1;
            return Ok(());
        }
        let (kernels, time) = timed(|| {
            let mut builder = Program::builder();
            builder.src(new_line()).src_named(name, source).cmplr_opt(options).no_cache();
            builder.build(context)?.kernels()
        });
        self.programs += 1;
        self.ratios.push(time / raw_time);
        if time > 1.5 * raw_time {
            println!("slow: {name} takes {time:.3} s, and {raw_time:.3} s in the driver");
        }
        for kernel in kernels? {
            self.kernels += 1;
            self.parameters += kernel.num_args()? as usize;
            for param in kernel.signature().iter().flat_map(|signature| &signature.params) {
                self.checked += usize::from(param.is_checked());
                self.void_pointers += usize::from(param.detail == Some(TypeDetail::Void));
                if !param.is_checked() {
                    println!("not checked in {name}: {param}");
                }
            }
        }
        Ok(())
    }

    /// Prints the figures, and gives whether enough is checked.
    fn report(mut self, project: &str) -> bool {
        self.ratios.sort_by(f64::total_cmp);
        let Self { programs, unbuilt, kernels, parameters, checked, void_pointers, ratios } = self;
        let [median, worst] =
            [ratios.get(programs / 2), ratios.last()].map(|it| it.unwrap_or(&0.0));
        println!(
            "{project}: {programs} programs ({unbuilt} more not built), {kernels} kernels, \
             {checked} of {parameters} parameters checked ({void_pointers} void*); time beside the \
             driver's: median {median:.2}, worst {worst:.2}"
        );
        parameters > 0 && checked * 100 >= parameters * 99
    }
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| {
        path.extension().is_some_and(|it| it == "cl")
            && path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b"inc_"))
    });
    files.sort();
    Ok(files)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let Some(share) = arguments.first().map(Path::new) else {
        println!("run this through scripts/real-kernels");
        return Ok(());
    };
    let number = |at: usize, default| arguments.get(at).map_or(default, |it| it.parse().unwrap());
    let (every, first) = (number(1, 200), number(2, 0));
    let context = Context::builder().build()?;
    println!("{}", context.devices()[0].name()?);

    let mut is_enough = true;
    // Processes that share hashcat's files leave the rest to the first.
    let mut projects = vec![("hashcat", "hashcat/OpenCL", HASHCAT_OPTIONS, every)];
    if first == 0 {
        projects.insert(0, ("darktable", "darktable/kernels", "-w", 1));
        Program::builder().src(new_line() + SMALL).build(&context)?;
        for (name, source) in [
            ("small, typedef", SMALL),
            ("small, plain", &SMALL.replace("typedef float real;", "#define real float")),
        ] {
            let mut tally = Tally::default();
            (0..9).try_for_each(|_| tally.add(&context, name, source, ""))?;
            is_enough &= tally.report(name);
        }
    }
    for (project, folder, options, every) in projects {
        let (folder, mut tally) = (share.join(folder), Tally::default());
        let options = format!("{options} -I {0} -D INCLUDE_PATH={0}", folder.display());
        for file in files(&folder)?.iter().skip(first).step_by(every) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            tally.add(&context, &name, &fs::read_to_string(file)?, &options)?;
        }
        is_enough &= tally.report(project);
    }
    if is_enough { Ok(()) } else { Err("less than 99% of the parameters are checked".into()) }
}
