//! Limits each caller's rate of requests, and how many it has open. A caller is a token, or else an address.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use actix_web::body::{BodySize, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::web::Bytes;
use actix_web::{Error, HttpMessage, HttpRequest};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use umpire_openapi::Code;

use super::extract;
use super::failure::Failure;
use crate::service::{Outcome, lock};

/// How many seconds' worth of requests may come at once, as they do when a page loads.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(2).expect("not zero");
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Gate {
    rate: Option<(NonZeroU32, DefaultKeyedRateLimiter<Caller>)>,
    most_open: usize,
    trusts_proxy: bool,
    callers: Mutex<Callers>,
    hasher: RandomState,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    Address(IpAddr),
    /// Its hash. Only a token that a game has lately accepted counts, or made-up ones would get round the limits.
    Token(u64),
}

#[derive(Default)]
struct Callers {
    open: HashMap<Caller, usize>,
    /// The tokens accepted since the last sweep, and in the interval before it.
    accepted: [HashSet<u64>; 2],
}

/// Marks a request that succeeds only if its game accepts its token.
struct Visiting;

pub(super) fn note_visit(request: &HttpRequest) {
    request.extensions_mut().insert(Visiting);
}

impl Gate {
    /// With a `rate` of 0 there is no limit on that.
    pub(crate) fn new(rate: u32, most_open: usize, trusts_proxy: bool) -> Self {
        let limiter = |rate: NonZeroU32| {
            RateLimiter::keyed(Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS)))
        };
        let rate = NonZeroU32::new(rate).map(|rate| (rate, limiter(rate)));
        Self { rate, most_open, trusts_proxy, callers: Mutex::default(), hasher: RandomState::new() }
    }

    /// Forgets callers that have gone quiet, for as long as the service runs.
    pub(crate) async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            self.rate.iter().for_each(|(_, limiter)| limiter.retain_recent());
            let accepted = &mut lock(&self.callers).accepted;
            accepted[1] = std::mem::take(&mut accepted[0]);
        }
    }

    /// `None` for one that has no limits.
    fn address(&self, request: &HttpRequest) -> Option<IpAddr> {
        let peer = request.peer_addr()?.ip().to_canonical();
        if !self.trusts_proxy {
            return (!peer.is_loopback()).then(|| network(peer));
        }
        // The proxy adds the last one. Any before it are the sender's own word.
        let forwarded = request.headers().get_all(header::X_FORWARDED_FOR).last().and_then(|value| {
            let last = str::from_utf8(value.as_bytes().rsplit(|&byte| byte == b',').next()?).ok()?.trim();
            last.parse().or_else(|_| last.parse().map(|socket: SocketAddr| socket.ip())).ok()
        });
        Some(network(forwarded.unwrap_or(peer).to_canonical()))
    }

    fn admit(self: &Arc<Self>, address: IpAddr, token: Option<u64>) -> Outcome<Pass> {
        let mut callers = lock(&self.callers);
        let token = token.filter(|token| callers.accepted.iter().any(|accepted| accepted.contains(token)));
        let (caller, whom) =
            token.map_or((Caller::Address(address), "An address"), |token| (Caller::Token(token), "A token"));
        if let Some((rate, _)) = self.rate.as_ref().filter(|(_, limiter)| limiter.check_key(&caller).is_err())
        {
            return Err(Code::TooManyRequests.because(format!("{whom} may send {rate} requests a second")));
        }
        let open = callers.open.entry(caller).or_default();
        if *open >= self.most_open {
            return Err(Code::TooManyRequests.because(format!(
                "{whom} may have {open} requests open at once, streams and waits included"
            )));
        }
        *open += 1;
        Ok(Pass { gate: self.clone(), caller })
    }

    pub(super) async fn keep(
        self: Arc<Self>,
        request: ServiceRequest,
        next: Next<BoxBody>,
    ) -> Result<ServiceResponse, Error> {
        let Some(address) = self.address(request.request()) else { return next.call(request).await };
        let token =
            extract::token(request.request()).ok().flatten().map(|token| self.hasher.hash_one(token.0));
        let pass = match self.admit(address, token) {
            Ok(pass) => pass,
            Err(problem) => return Ok(request.error_response(Failure(problem))),
        };
        let reply = next.call(request).await?;
        if reply.status().is_success() && reply.request().extensions().contains::<Visiting>() {
            lock(&self.callers).accepted[0].extend(token);
        }
        Ok(reply.map_body(|_, body| Escorted { body, _pass: pass }.boxed()))
    }
}

/// One subscriber commonly has a whole /64 of IPv6.
fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

/// One open request.
struct Pass {
    gate: Arc<Gate>,
    caller: Caller,
}

impl Drop for Pass {
    fn drop(&mut self) {
        let open = &mut lock(&self.gate.callers).open;
        if let Some(count @ 2..) = open.remove(&self.caller) {
            open.insert(self.caller, count - 1);
        }
    }
}

/// A request is open until the last of its reply has gone.
struct Escorted {
    body: BoxBody,
    _pass: Pass,
}

impl MessageBody for Escorted {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(context)
    }
}
