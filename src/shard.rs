//! One part of a job that several machines share.
