backend: [intel, cuda, hip, all]
python: ["3.12"]
