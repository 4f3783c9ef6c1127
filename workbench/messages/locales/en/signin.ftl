signin-needed = You are not signed in. { $way ->
   *[http] Send a token of your provider, or a key, as `Authorization: Bearer …`.
    [page] Sign in again.
    [cli] Set DSSTAR_API_KEY to a token of your provider, or to a key.
}
signin-expired = The token has expired. Get a new one from your provider.
signin-not-signed = The token is malformed, or was not signed by this server's provider. Get one from the provider in DSSTAR_OIDC_ISSUER.
signin-wrong-claim = The token's `{ $claim }` is missing or wrong. { $claim ->
    [aud] It is for another application: ask for one whose audience is that of DSSTAR_OIDC_AUDIENCE.
    [iss] It is from another provider or tenant than DSSTAR_OIDC_ISSUER.
   *[other] Get a new one, and check the server's clock.
}
signin-foreign-page = A change that is made with the session's cookie must have the header X-DSStar-Way. Programs should send a bearer token instead.
signin-begin-again = This sign-in took too long, or was begun in another window. Sign in again, with cookies allowed.
signin-refused = The provider refused the sign-in ({ $cause }). { $cause ->
    [access_denied] Try again, or ask the operator to give you access to this application.
    [invalid_client] The operator should check DSSTAR_OIDC_CLIENT_ID and DSSTAR_OIDC_CLIENT_SECRET, which may have expired.
   *[other] Try again; if it recurs, the operator should check the application's registration.
}
signin-off = Sign-in is not set up here. Use a key, or set DSSTAR_OIDC_ISSUER and DSSTAR_OIDC_AUDIENCE.
signin-provider-away = The sign-in provider gave no usable answer at { $url } ({ $cause }). Try again; if it recurs, check DSSTAR_OIDC_ISSUER and the server's network.
signin-other-issuer = DSSTAR_OIDC_ISSUER is not the provider's own name for itself. Set it to { $issuer }
signin-wrong-issuer = DSSTAR_OIDC_ISSUER must be the provider's https address, such as https://login.microsoftonline.com/TENANT_ID/v2.0. Only loopback may use http.
signin-any-tenant = DSSTAR_OIDC_ISSUER would let in anyone with a Microsoft account. Name your tenant: https://login.microsoftonline.com/TENANT_ID/v2.0
signin-no-audience = DSSTAR_OIDC_ISSUER needs DSSTAR_OIDC_AUDIENCE, or any application's tokens would do. Set it to this application's client ID.
signin-groups-left-out = You are in too many groups for the provider to name them, so what is shared with a group does not reach you. Ask the operator to send only the groups that are assigned to this application.
