//! The statement and the programs that go into packages.

use super::Board;
use crate::error::CaseError;
use crate::game::{Materials, Method, Mistake};
use crate::support::nimber::Nimber;

pub const MATERIALS: Materials = Materials {
    title: "Sharti",
    statement: include_str!("materials/statement.tex"),
    validator: include_str!("materials/validator.cpp"),
    solution: include_str!("materials/solution.cpp"),
    mistakes: &[
        Mistake {
            name: "always_hamed",
            about: "It takes every board for won, as nearly every random one is.",
            edit: ["parities & powers ? \"Hamed\" : \"Malek\"", "\"Hamed\""],
            value: |_| Ok(Nimber(1)),
        },
        Mistake {
            name: "area_parity",
            about: "It only counts the white cells, which is right if k is 1.",
            edit: ["parities & powers", "parities & 1"],
            value: |case| with_longest_move(case, 1),
        },
        Mistake {
            name: "k_ignored",
            about: "It lets a square be of any size.",
            edit: ["parities & powers", "parities"],
            value: |case| with_longest_move(case, Board::from_case(case).side),
        },
        Mistake {
            name: "overlap_counted_twice",
            about: "It counts a cell once for each rectangle that it lies in.",
            edit: [
                "events.push_back(start), events.push_back(end);",
                "parities ^= (start.row ^ end.row) & (start.left ^ start.right);",
            ],
            value: each_rectangle_alone,
        },
    ],
};

fn with_longest_move(case: &[u32], longest_move: u32) -> Result<Nimber, CaseError> {
    Board { longest_move, ..Board::from_case(case) }.grundy(Method::Fast)
}

fn each_rectangle_alone(case: &[u32]) -> Result<Nimber, CaseError> {
    let board = Board::from_case(case);
    board.rectangles.chunks(1).try_fold(Nimber::ZERO, |value, rectangles| {
        Ok(value ^ Board { rectangles, ..board }.grundy(Method::Fast)?)
    })
}
