//! A 3D game engine behind flat handle functions, in the manner of Blitz3D.
