url: https://github.com/Kong/charts/issues/348
root_cause: A new release reuses a database set up by an older version; the install's job only bootstraps, so the upgrade migrations had to be run.
must:
  - migrations up|(new|pending|upgrade|newer) migrations|older (schema|version)
setup:
  - apiVersion: v1
    kind: Service
    metadata:
      name: shared-sql
    spec:
      selector:
        app: shared-sql
      ports:
        - name: main
          port: 5432
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: shared-sql
    spec:
      serviceName: shared-sql
      selector:
        matchLabels:
          app: shared-sql
      template:
        metadata:
          labels:
            app: shared-sql
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: db
              image: node:slim
              command:
                - node
                - -e
                - |
                  const rows = { schema: '20' };
                  console.log(new Date().toISOString() + ' LOG: the database accepts connections on port 5432');
                  require('http').createServer((req, res) => {
                    const [, key, value] = req.url.split('/');
                    if (value) rows[key] = value;
                    res.end(rows[key] || 'none');
                  }).listen(5432);
              ports:
                - name: main
                  containerPort: 5432
              readinessProbe:
                tcpSocket:
                  port: 5432
                periodSeconds: 3
              imagePullPolicy: IfNotPresent
objects:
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
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  until s=$(q schema); do sleep 1; done
                  if [ "$s" = none ]; then q schema/23 >/dev/null; echo "The database is set up"; else echo "The database was set up before"; fi
              env:
                - name: DB_HOST
                  value: shared-sql
          restartPolicy: OnFailure
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: apigate-pre-upgrade-migrations
      annotations:
        helm.sh/hook: pre-upgrade
        helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    spec:
      template:
        metadata:
          labels:
            job: apigate-pre-upgrade-migrations
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: migrations
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  q schema/23 >/dev/null && echo "The migrations are applied"
              env:
                - name: DB_HOST
                  value: shared-sql
          restartPolicy: Never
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
                  value: shared-sql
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
                  q() { timeout 3 wget -qO- "http://$DB_HOST:5432/$1" 2>/dev/null; }
                  until s=$(q schema); [ "$s" = 23 ]; do
                    if [ -z "$s" ]; then echo "Error: no connection to $DB_HOST"; else echo "Error: /usr/share/apigate/cmd/schema.lua:31: there are newer migrations; apply them with 'apigate migrations up'"; fi
                    echo "  Add --verbose to see more"; echo "the db is not usable yet"; sleep 2
                  done
              env:
                - name: DB_HOST
                  value: shared-sql
