"""Running a lesson's occasion through a reader, with and without the lesson."""
