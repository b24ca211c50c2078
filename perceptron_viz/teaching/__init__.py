"""What a teacher hands out: a lecture, a worksheet, and a problem for each student."""
