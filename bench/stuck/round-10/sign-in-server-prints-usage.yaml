url: https://github.com/CrunchyData/postgres-operator-examples/issues/116
root_cause: The newer image prints its usage and exits unless it is given a command; the container needed a start argument.
must:
  - \barg(ument)?s?\b|sub-?command|(no|a|needs?|missing|without a|give it a) command
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: gatehouse-db
    spec:
      selector:
        app: gatehouse-db
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: gatehouse-db
    spec:
      serviceName: gatehouse-db
      selector:
        matchLabels:
          app: gatehouse-db
      template:
        metadata:
          labels:
            app: gatehouse-db
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "LOG: ready for connections"
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 5432 -h /tmp/www
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 2
  - apiVersion: v1
    kind: Service
    metadata:
      name: gatehouse
    spec:
      selector:
        app: gatehouse
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gatehouse
    spec:
      selector:
        matchLabels:
          app: gatehouse
      template:
        metadata:
          labels:
            app: gatehouse
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: gatehouse
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  if [ -z "$1" ]; then
                    printf '%s\n' 'Gatehouse, a sign-in server' '' 'Usage: gh.sh [OPTIONS] [COMMAND]' '' 'Options:' '  -c, --config <file>   Read settings from this file' '  -h, --help            Print this text' '  -V, --version         Print the version' '' 'Commands:' '  build       Prepare an optimized server' '  start       Run the server' '  start-dev   Run the server for development' '  export      Write realms to a file' '' 'Run "gh.sh COMMAND --help" to read about one command.'
                    exit 0
                  fi
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              env:
                - name: DB_VENDOR
                  value: postgres
                - name: DB_ADDR
                  value: gatehouse-db
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
