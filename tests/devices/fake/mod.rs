//! What real drivers cannot show: many platforms, old versions and wrong answers.

mod answers;
mod contexts;
mod discovery;
mod old_drivers;
