//! Lets ids go into queries and come out of rows as the numbers that they are.

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};

use crate::model::{GuestId, RaceId};
use crate::model::{PlayerId, SessionId};

macro_rules! stored_as_number {
    ($($id:ty),*) => {$(
        impl ToSql for $id {
            fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(target)
            }
        }

        impl FromSql for $id {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                i64::column_result(value).map(Self)
            }
        }
    )*};
}

stored_as_number!(SessionId, PlayerId, GuestId, RaceId);
