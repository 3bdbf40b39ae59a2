url: https://github.com/HopopOps/k8s-ldap-auth/issues/157
root_cause: The chart starts the program through a shell that the slimmer image no longer holds; the command had to be dropped in favour of plain args.
must:
  - /bin/bash
  - not found|missing|does not exist|doesn't exist|no such|absent|not (been )?(installed|created|served)|not in the image
objects:
  - apiVersion: v1
    kind: Service
    metadata:
      name: dirauth
    spec:
      selector:
        app: dirauth
      ports:
        - name: tcp-3000
          port: 3000
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: dirauth
    spec:
      selector:
        matchLabels:
          app: dirauth
      template:
        metadata:
          labels:
            app: dirauth
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: dirauth
              image: busybox:stable
              command:
                - /bin/bash
                - -c
              args:
                - dirauth serve
              ports:
                - name: http
                  containerPort: 3000
              readinessProbe:
                httpGet:
                  path: /health
                  port: 3000
                periodSeconds: 3
