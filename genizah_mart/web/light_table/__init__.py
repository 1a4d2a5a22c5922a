"""The light table: photographs at one scale, to move by hand. Konva draws it, from konva/."""
