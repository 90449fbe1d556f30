//! Notes on files and on the project.
