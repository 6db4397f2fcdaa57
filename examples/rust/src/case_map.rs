//! A safe face for `pb_case_map`. The declarations follow `pybrain/case_map.h` and `pybrain/predict.h`.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null;

use crate::{check, load, Handle, Result};

const MAX_FOLLOWERS: usize = 1536;

/// A `pb_window` or a `pb_runs`.
#[repr(C)]
struct Tokens(*const u32, usize);

#[repr(C)]
#[derive(Default)]
pub struct Verdict {
    pub known: u32,
    pub support: u32,
    pub rarest_trait: c_int,
    pub sharing: u32,
    pub position: u32,
    pub lacking: u32,
    pub followed: u32,
    pub location: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Prediction {
    token: u32,
    context: u32,
    first: u32,
    count: u32,
    probability: f64,
}

#[repr(C)]
struct Forecast {
    count: usize,
    predictions: [Prediction; MAX_FOLLOWERS],
    steps: [u32; MAX_FOLLOWERS],
}

extern "C" {
    fn pb_case_map_destroy(map: *mut Handle);
    fn pb_case_map_runs(map: *const Handle) -> Tokens;
    fn pb_case_map_judge(map: *const Handle, run: Tokens, ended: bool, verdict: *mut Verdict) -> c_int;
    fn pb_runs_predict(runs: Tokens, run: Tokens, hooks: *const c_void, forecast: *mut Forecast) -> c_int;
    fn pb_case_map_load(
        bytes: *const u8,
        size: usize,
        hooks: *const c_void,
        map: *mut *mut Handle,
        reason: *mut *const c_char,
    ) -> c_int;
}

pub struct CaseMap(*mut Handle);

// A map never changes.
unsafe impl Send for CaseMap {}
unsafe impl Sync for CaseMap {}

impl CaseMap {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        load(pb_case_map_load, bytes).map(Self)
    }

    pub fn judge(&self, run: &[u32], ended: bool) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        check(unsafe { pb_case_map_judge(self.0, Tokens(run.as_ptr(), run.len()), ended, &mut verdict) })?;
        Ok(verdict)
    }

    /// Each activity that may come next and its probability, the likeliest first.
    pub fn predict(&self, run: &[u32]) -> Result<Vec<(u32, f64)>> {
        let predictions = [Prediction::default(); MAX_FOLLOWERS];
        let mut forecast = Forecast { count: 0, predictions, steps: [0; MAX_FOLLOWERS] };
        let run = Tokens(run.as_ptr(), run.len());
        check(unsafe { pb_runs_predict(pb_case_map_runs(self.0), run, null(), &mut forecast) })?;
        Ok(forecast.predictions[..forecast.count].iter().map(|next| (next.token, next.probability)).collect())
    }
}

impl Drop for CaseMap {
    fn drop(&mut self) {
        unsafe { pb_case_map_destroy(self.0) }
    }
}
