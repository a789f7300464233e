//! Games that the real cargo builds and runs.

mod rebuilds;
