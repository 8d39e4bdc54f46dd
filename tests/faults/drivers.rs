//! The drivers that the fake plays here. Between them they take every fallback.

use testkit::{Config, FailedEvents, Schedule};

/// From the oldest to the newest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Played {
    V1_1,
    V2_0,
    V3_0,
    V3_1,
}

impl Played {
    pub const ALL: [Self; 4] = [Self::V1_1, Self::V2_0, Self::V3_0, Self::V3_1];

    pub fn config(self) -> Config {
        match self {
            Self::V1_1 => Config::new()
                .version("1.1")
                .extensions("cl_khr_gl_sharing")
                .needs_flush(true)
                .failed_events(FailedEvents::LikeNvidia),
            Self::V2_0 => Config::new()
                .version("2.0")
                .extensions("cl_khr_gl_sharing cl_khr_il_program cl_khr_subgroups")
                .schedule(Schedule::Background)
                .needs_flush(true)
                .failed_events(FailedEvents::LikeIntelCpu),
            Self::V3_0 => {
                Config::new().extensions("cl_khr_gl_sharing cl_khr_suggested_local_work_size")
            }
            Self::V3_1 => Config::new().version("3.1").extensions(
                "cl_khr_gl_sharing cl_khr_d3d11_sharing cl_khr_command_buffer \
                 cl_intel_unified_shared_memory",
            ),
        }
    }
}
