url: https://github.com/helm/charts/pull/10586
root_cause: The bootstrap job starts once the database's port is open but before it takes queries, dies midway, and on its retry takes the half-made schema for done; the job had to wait until the database is ready.
must:
  - migrat|bootstrap
  - apigate-init-migrations|half|midway|partial|incomplete|pending|before .*ready
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: apigate-ring
    spec:
      selector:
        app: apigate-ring
      ports:
        - name: main
          port: 9042
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: apigate-ring
    spec:
      serviceName: apigate-ring
      selector:
        matchLabels:
          app: apigate-ring
      template:
        metadata:
          labels:
            app: apigate-ring
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: node:slim
              command:
                - node
                - -e
                - |
                  const rows = {};
                  console.log('INFO Client port 9042 is open');
                  const settle = setInterval(() => {
                    if (!rows.schema) return;
                    clearInterval(settle);
                    setTimeout(() => { rows.ring = 'settled'; console.log('INFO The ring has settled'); }, 8000);
                  }, 500);
                  require('http').createServer((req, res) => {
                    const [, key, value] = req.url.split('/');
                    if (value) rows[key] = value;
                    res.end(rows[key] || 'none');
                  }).listen(9042);
              ports:
                - name: main
                  containerPort: 9042
              readinessProbe:
                tcpSocket:
                  port: 9042
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: apigate-init-migrations
    spec:
      template:
        metadata:
          labels:
            job: apigate-init-migrations
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: migrations
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:9042/$1" 2>/dev/null; }
                  s=$(q schema) || { echo "Error: no connection to $DB_HOST"; exit 1; }
                  [ "$s" = none ] || { echo "The database was set up before"; exit 0; }
                  echo "Setting up the database..."; q schema/partial >/dev/null
                  echo "core: 000_base is applied"
                  [ "$(q ring)" = settled ] || { echo "Error: [ring error] step acl/001 failed: too few replicas answered"; exit 1; }
                  q schema/complete >/dev/null; echo "The database is up to date"
              env:
                - name: DB_HOST
                  value: apigate-ring
          restartPolicy: OnFailure
          initContainers:
            - name: wait-for-port
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  until nc -w 2 "$DB_HOST" 9042 </dev/null 2>/dev/null; do echo "the port is not open yet"; sleep 1; done
              env:
                - name: DB_HOST
                  value: apigate-ring
  - apiVersion: v1
    kind: Service
    metadata:
      name: apigate
    spec:
      selector:
        app: apigate
      ports:
        - name: main
          port: 8000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: apigate
    spec:
      selector:
        matchLabels:
          app: apigate
      template:
        metadata:
          labels:
            app: apigate
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  echo "[notice] the proxy is up"
                  mkdir -p /tmp/www; echo ok > /tmp/www/index.html; exec httpd -f -p 8000 -h /tmp/www
              env:
                - name: DB_HOST
                  value: apigate-ring
              ports:
                - name: main
                  containerPort: 8000
              readinessProbe:
                tcpSocket:
                  port: 8000
                periodSeconds: 3
          initContainers:
            - name: wait-for-db
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:9042/$1" 2>/dev/null; }
                  until s=$(q schema); [ "$s" = complete ]; do
                    case "$s" in
                      partial) echo "Error: the database has pending migrations";;
                      none) echo "Error: the database is not set up";;
                      *) echo "Error: no connection to $DB_HOST";;
                    esac
                    echo "the db is not usable yet"; sleep 2
                  done
              env:
                - name: DB_HOST
                  value: apigate-ring
