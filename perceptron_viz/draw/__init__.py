"""What pictures are made of: marks, boxes, windows, text and colours."""
