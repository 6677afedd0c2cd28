from plans import Plan, start

start(Plan(device="cuda"))
