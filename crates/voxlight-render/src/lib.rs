//! A small renderer on voxlight's public interface.
