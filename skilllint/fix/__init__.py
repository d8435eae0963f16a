"""Changes files by splicing their text. Nothing is ever loaded and dumped."""
