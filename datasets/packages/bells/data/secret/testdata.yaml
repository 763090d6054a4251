grader_flags: sum
