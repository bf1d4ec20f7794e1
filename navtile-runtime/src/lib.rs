//! The linked mesh and its queries.
