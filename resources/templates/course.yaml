# yaml-language-server: $schema=@schema
format: 1
# Students' progress is stored under the id, which no other course has. Keep it once shared.
id: @id
title: @title
units:
  - title: Week 1
    # Lesson files, in order. "studyapp new FOLDER/NAME.yaml" writes one and lists it here.
    lessons:
      - lesson-1.yaml
