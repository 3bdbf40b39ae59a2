greeting: Hello
databaseUrl: ''
