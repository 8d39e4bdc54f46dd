// Does nothing. Its launch is refused if either buffer cannot be written now.

KERNEL claim(global uchar* keys, global uchar* values) {}
