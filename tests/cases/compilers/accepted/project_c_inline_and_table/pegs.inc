"left", "middle", "right"
