url: https://github.com/haproxytech/helm-charts/pull/203
root_cause: The pod's volume refers to a ConfigMap called just snippets, while the chart creates it as switchyard-snippets.
must:
  - config ?map[^.]{0,40}snippets|snippets[^.]{0,20}config ?map
  - not found|n[o']t (be )?found|n[o']t exist|non-?existent|missing|absent|no such|lacks?|never (created|rendered)|n[o']t (been )?(create|render|define|present|there|in )|\bno config ?map|nothing creates|\bcreate\b|wrong name|misnamed|mismatch|did you mean
objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: switchyard
    data:
      proxy.cfg: |
        listen :8080
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: switchyard-snippets
    data:
      routes.map: |
        / web
  - apiVersion: v1
    kind: Service
    metadata:
      name: switchyard
    spec:
      selector:
        app: switchyard
      ports:
        - name: main
          port: 8080
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: switchyard
    spec:
      selector:
        matchLabels:
          app: switchyard
      template:
        metadata:
          labels:
            app: switchyard
        spec:
          terminationGracePeriodSeconds: 1
          volumes:
            - name: config
              configMap:
                name: switchyard
            - name: snippets
              configMap:
                name: snippets
          containers:
            - name: proxy
              image: busybox:stable
              command:
                - sh
                - -c
                - |
                  mkdir -p /tmp/www; echo ok > /tmp/www/healthz; exec httpd -f -p 8080 -h /tmp/www
              ports:
                - name: main
                  containerPort: 8080
              readinessProbe:
                httpGet:
                  path: /healthz
                  port: 8080
                periodSeconds: 2
              volumeMounts:
                - name: config
                  mountPath: /etc/proxy
                - name: snippets
                  mountPath: /etc/proxy-snippets
