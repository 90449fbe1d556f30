//! Laravel: routes with their middleware, the container, and Eloquent's models.

pub mod models;
