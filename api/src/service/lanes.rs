//! Keeps slow work off the threads that serve requests, and each kind of it from crowding out the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::{Service, ServiceResult, fault};

/// A job that takes this long holds up other connections enough to be worth a thread of its own.
const SLOW: Duration = Duration::from_millis(20);
/// How many of a game's jobs run off the request thread after it is loaded, and after a slow job.
const JOBS_AFTER_LOADING: u32 = 4;
const JOBS_AFTER_SLOW: u32 = 100;

/// Each runs only so many jobs at once, and the rest wait their turn.
#[derive(Clone, Copy)]
pub(crate) enum Lane {
    /// Loading, reading and playing a game. These jobs may be handed a game's lock, and so never wait for one.
    Play,
    /// Whatever a stranger can make as large as a body: setups, odds and parsing.
    Setup,
    /// Whatever goes through a whole log. These jobs take a game's lock only once their turn has come.
    Audit,
    /// These also wait for their uploads, and hold a whole export in memory.
    Import,
}

pub(super) struct Lanes([Arc<Semaphore>; 4]);

impl Lanes {
    pub(super) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // At least two, so that no single job can block its lane.
        let half = (cores / 2).max(2);
        Self([4 * cores, half, half, 2].map(|width| Semaphore::new(width).into()))
    }
}

/// While this is above 0, the game's work runs off the request thread. Each quick job takes 1 from it.
pub(super) struct OffThreadJobs(AtomicU32);

impl Default for OffThreadJobs {
    fn default() -> Self {
        Self(JOBS_AFTER_LOADING.into())
    }
}

impl Service {
    /// Runs a job on another thread, when its turn in a lane has come.
    pub(crate) async fn in_lane<T: Send + 'static>(
        self: &Arc<Self>,
        lane: Lane,
        job: impl FnOnce(&Self) -> ServiceResult<T> + Send + 'static,
    ) -> ServiceResult<T> {
        let (service, turn) = (self.clone(), self.lanes.0[lane as usize].clone().acquire_owned().await);
        // The job keeps its place even if its client hangs up.
        let job = move || {
            let _turn = turn;
            job(&service)
        };
        actix_web::rt::task::spawn_blocking(job).await.map_err(fault)?
    }

    /// Runs a job as a task of its own. A request's future is dropped when its client hangs up, and this is not.
    pub(super) async fn run_to_end<T: 'static>(
        self: &Arc<Self>,
        job: impl AsyncFnOnce(Arc<Self>) -> ServiceResult<T> + 'static,
    ) -> ServiceResult<T> {
        let service = self.clone();
        actix_web::rt::spawn(async move { job(service).await }).await.map_err(fault)?
    }

    /// Runs a job on one game. Most take less time than a change of threads would, so they run in place unless
    /// the game has lately been slow.
    pub(super) async fn in_place_if_quick<T: Send + 'static>(
        self: &Arc<Self>,
        OffThreadJobs(jobs_left): &OffThreadJobs,
        job: impl FnOnce(&Self) -> ServiceResult<T> + Send + 'static,
    ) -> ServiceResult<T> {
        let timed = |service: &Self| {
            let start = Instant::now();
            Ok((job(service), start.elapsed()))
        };
        let left = jobs_left.load(Ordering::Relaxed);
        let (result, time) = if left == 0 { timed(self)? } else { self.in_lane(Lane::Play, timed).await? };
        jobs_left
            .store(if time > SLOW { JOBS_AFTER_SLOW } else { left.saturating_sub(1) }, Ordering::Relaxed);
        result
    }
}
