//! A port number that is kept free for a server which is about to start.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use socket2::{Domain, Socket, Type};

/// A port that is free for both IPv4 and IPv6, and that the system gives to no one else while this value lives.
///
/// Nothing listens on it, so connections are refused until a server does. The server must be told the number, and must
/// set `SO_REUSEADDR`, as servers usually do.
pub struct ReservedPort {
    pub number: u16,
    _socket: Socket,
}

impl ReservedPort {
    /// Lets the system choose. On a machine without IPv6, the port is reserved for IPv4 alone.
    pub fn any() -> io::Result<Self> {
        Self::on(Ipv6Addr::UNSPECIFIED.into()).or_else(|_| Self::on(Ipv4Addr::UNSPECIFIED.into()))
    }

    fn on(host: IpAddr) -> io::Result<Self> {
        let address = SocketAddr::new(host, 0);
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if host.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_reuse_address(true)?;
        socket.bind(&address.into())?;
        let bound = socket.local_addr()?.as_socket().expect("it is an internet socket");
        Ok(Self { number: bound.port(), _socket: socket })
    }
}
