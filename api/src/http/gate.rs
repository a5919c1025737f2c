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
use umpire_openapi::limit::CALLERS_AN_ADDRESS;

use super::extract;
use super::failure::Failure;
use crate::service::{Kind, ServiceResult, lock};

/// How many seconds' worth of requests may come at once, as they do when a page loads.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(2).expect("not zero");
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Gate {
    each: Limits,
    /// Anyone can get tokens by creating games, so those of one address have a limit between them.
    together: Limits,
    trusts_proxy: bool,
    callers: Mutex<Callers>,
    hasher: RandomState,
}

struct Limits {
    rate: Option<(NonZeroU32, DefaultKeyedRateLimiter<LimitKey>)>,
    most_open: usize,
}

impl Limits {
    fn new(rate: u32, most_open: usize) -> Self {
        let quota =
            |rate: NonZeroU32| Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        Self { rate: NonZeroU32::new(rate).map(|rate| (rate, RateLimiter::keyed(quota(rate)))), most_open }
    }
}

/// What a limit is counted against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LimitKey {
    Address(IpAddr),
    /// Its hash. Only a token that a game has lately accepted counts, or made-up ones would get round the limits.
    Token(u64),
    /// All the callers at an address.
    Everyone(IpAddr),
}

#[derive(Default)]
struct Callers {
    open: HashMap<LimitKey, usize>,
    /// The tokens accepted since the last sweep, and in the interval before it.
    accepted: [HashSet<u64>; 2],
}

/// Marks a request that succeeds only if its game accepts its token.
struct ChecksToken;

pub(super) fn note_token_check(request: &HttpRequest) {
    request.extensions_mut().insert(ChecksToken);
}

impl Gate {
    /// With a `rate` of 0 there is no limit on that.
    pub(crate) fn new(rate: u32, most_open: usize, trusts_proxy: bool) -> Self {
        let together = Limits::new(
            rate.saturating_mul(CALLERS_AN_ADDRESS.into()),
            most_open.saturating_mul(CALLERS_AN_ADDRESS.into()),
        );
        let (callers, hasher) = (Mutex::default(), RandomState::new());
        Self { each: Limits::new(rate, most_open), together, trusts_proxy, callers, hasher }
    }

    /// Forgets callers that have gone quiet, for as long as the service runs.
    pub(crate) async fn sweep(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            self.each.rate.iter().chain(&self.together.rate).for_each(|(_, limiter)| limiter.retain_recent());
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
        // The proxy adds the last one. The sender could have made up any before it.
        let forwarded = request.headers().get_all(header::X_FORWARDED_FOR).last().and_then(|value| {
            let last = str::from_utf8(value.as_bytes().rsplit(|&byte| byte == b',').next()?).ok()?.trim();
            last.parse().or_else(|_| last.parse().map(|socket: SocketAddr| socket.ip())).ok()
        });
        Some(network(forwarded.unwrap_or(peer).to_canonical()))
    }

    fn admit(self: &Arc<Self>, address: IpAddr, token: Option<u64>) -> ServiceResult<[Permit; 2]> {
        let token =
            token.filter(|token| lock(&self.callers).accepted.iter().any(|tokens| tokens.contains(token)));
        let own = match token {
            Some(token) => self.permit(LimitKey::Token(token), &self.each, "A token"),
            None => self.permit(LimitKey::Address(address), &self.each, "An address"),
        };
        Ok([own?, self.permit(LimitKey::Everyone(address), &self.together, "An address and all its tokens")?])
    }

    fn permit(self: &Arc<Self>, key: LimitKey, limits: &Limits, whom: &str) -> ServiceResult<Permit> {
        if let Some((rate, _)) = limits.rate.as_ref().filter(|(_, limiter)| limiter.check_key(&key).is_err())
        {
            return Err(Code::TooManyRequests.because(format!("{whom} may send {rate} requests a second")));
        }
        let mut callers = lock(&self.callers);
        let open = callers.open.entry(key).or_default();
        if *open >= limits.most_open {
            return Err(Code::TooManyRequests.because(format!(
                "{whom} may have {open} requests open at once, streams and waits included"
            )));
        }
        *open += 1;
        Ok(Permit { gate: self.clone(), key })
    }

    pub(super) async fn keep(
        self: Arc<Self>,
        request: ServiceRequest,
        next: Next<BoxBody>,
    ) -> Result<ServiceResponse, Error> {
        let Some(address) = self.address(request.request()) else { return next.call(request).await };
        let token =
            extract::token(request.request()).ok().flatten().filter(|_| is_for_a_game(request.path()));
        let token = token.map(|token| self.hasher.hash_one(token.0));
        let permits = match self.admit(address, token) {
            Ok(permits) => permits,
            Err(problem) => return Ok(request.error_response(Failure(problem))),
        };
        let reply = next.call(request).await?;
        if reply.status().is_success() && reply.request().extensions().contains::<ChecksToken>() {
            lock(&self.callers).accepted[0].extend(token);
        }
        Ok(reply.map_body(|_, body| BodyWithPermits { body, _permits: permits }.boxed()))
    }
}

/// Whether a token has a use on this path. Creating a game counts against the address, whatever token is sent.
fn is_for_a_game(path: &str) -> bool {
    let is_under = |kind: Kind| path.strip_prefix(kind.path()).is_some_and(|rest| rest.starts_with('/'));
    (is_under(Kind::Game) || is_under(Kind::Campaign))
        && !path.ends_with("/import")
        && !path.ends_with("/forks")
}

/// One subscriber commonly has a whole /64 of IPv6.
fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

/// One open request.
struct Permit {
    gate: Arc<Gate>,
    key: LimitKey,
}

impl Drop for Permit {
    fn drop(&mut self) {
        let open = &mut lock(&self.gate.callers).open;
        if let Some(count @ 2..) = open.remove(&self.key) {
            open.insert(self.key, count - 1);
        }
    }
}

/// A request is open until the last of its reply has gone.
struct BodyWithPermits {
    body: BoxBody,
    _permits: [Permit; 2],
}

impl MessageBody for BodyWithPermits {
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
